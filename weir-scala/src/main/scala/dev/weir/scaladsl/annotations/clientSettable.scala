package dev.weir.scaladsl.annotations

import scala.annotation.StaticAnnotation

/** Lets a client token set this field of a `Config` that has secrets. See [[dev.weir.api.ClientSettable]]. */
final case class clientSettable() extends StaticAnnotation
