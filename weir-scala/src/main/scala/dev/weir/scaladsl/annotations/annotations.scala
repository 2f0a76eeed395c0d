package dev.weir.scaladsl.annotations

import scala.annotation.StaticAnnotation
import scala.annotation.meta.field

/** Marks a trait as an agent type. The members are those of [[dev.weir.api.AgentDefinition]]. */
final case class agentDefinition(
    mount: String = "",
    name: String = "",
    auth: Boolean = false,
    cors: Seq[String] = Nil,
    ephemeral: Boolean = false,
    owner: Seq[String] = Nil,
    requires: Seq[String] = Nil
) extends StaticAnnotation

/** Serves a method over HTTP. The members are those of [[dev.weir.api.Endpoint]]. */
final case class endpoint(
    method: String,
    path: String,
    auth: Boolean = false,
    cors: Seq[String] = Nil,
    requires: Seq[String] = Nil,
    refuses: Seq[String] = Nil,
    errStatus: Int = 500
) extends StaticAnnotation

/** Takes a parameter from the request header of this name. */
final case class header(value: String) extends StaticAnnotation

/** Renames a stream in URLs, or gives bytes a content type. See [[dev.weir.api.DurableStreamSlot]]. */
final case class durableStreamSlot(
    source: "input" | "output",
    slot: String,
    name: String = "",
    contentType: String = "",
    endpointMethod: String = "",
    endpointPath: String = ""
) extends StaticAnnotation

/** Restricts an endpoint's streams. The members are those of [[dev.weir.api.DurableStreamPolicy]]. */
final case class durableStreams(
    allowExternalWrites: Boolean = true,
    allowStreamDelete: Boolean = true,
    allowInvocationDelete: Boolean = true,
    maxConcurrentReadersPerStream: Int = Int.MaxValue,
    maxAppendRequestsPerSecondPerStream: Int = Int.MaxValue,
    maxBodyBytes: Int = Int.MaxValue,
    endpointMethod: String = "",
    endpointPath: String = "",
    allowForks: Boolean = true,
    allowEffectsInForks: Boolean = false,
    cacheSeconds: Int = 0
) extends StaticAnnotation

/** Gives the earlier names of a stored field or class: `@renamedFrom(Array("total"))`. */
type renamedFrom = dev.weir.api.RenamedFrom @field

/** Lets Weir drop the stored values of fields that a class no longer has: `@removedFields(Array("total"))`. */
type removedFields = dev.weir.api.RemovedFields

/** Marks a method of a class's companion that turns a field's earlier type into its present one. */
type convertsField = dev.weir.api.ConvertsField
