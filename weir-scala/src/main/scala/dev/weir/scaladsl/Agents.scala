package dev.weir.scaladsl

import dev.weir.api
import dev.weir.scaladsl.internal.{Definition, Derivation}
import java.time.Instant

/** An agent's way to the agents of its application. Each call runs exactly once, whatever crashes. */
object Agents:
  /** Names an agent by its trait and the values of its `Id`. An agent is created by its first call. */
  inline def get[A <: BaseAgent](inline id: Any*): AgentRef[A] = ${ Derivation.reference[A]('id) }

  /** Names the calling agent, to trigger or schedule its own methods. */
  inline def self[A <: BaseAgent]: AgentRef[A] = ${ Derivation.self[A] }

/** Names an agent. The functions that it takes call exactly one method, as in `ledger.trigger(_.add(5))`. */
final class AgentRef[A](definition: Definition, underlying: api.AgentRef[Any]) extends api.internal.Immutable:
  /** Returns an object whose methods call the agent. One that returns no `Future` waits for its result. */
  def call: A = definition.client(underlying).asInstanceOf[A]

  /** Sends a call and does not wait for it. */
  def trigger(call: A => Any): Unit = underlying.trigger(definition.noted(call))

  /** Sends a call that starts at a time. */
  def schedule(time: Instant)(call: A => Any): Unit = underlying.schedule(time, definition.noted(call))
