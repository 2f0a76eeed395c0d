package dev.weir.scaladsl

import dev.weir.scaladsl.internal.{Codec, Definition, Derivation}
import scala.concurrent.ExecutionContext

/** The parent of every agent's trait. */
trait BaseAgent:
  // A given would be a field of every agent.
  protected final implicit def agentContext: ExecutionContext = Durable.executionContext

/** Derived by the one class that implements an agent's trait: `class PipeAgent extends Pipe derives Agent`. */
final class Agent[A](private[scaladsl] val definition: Definition, private[scaladsl] val state: Option[Codec])

object Agent:
  inline def derived[A <: BaseAgent]: Agent[A] = ${ Derivation.implementation[A] }
