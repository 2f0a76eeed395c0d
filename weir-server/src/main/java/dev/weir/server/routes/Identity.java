package dev.weir.server.routes;

import dev.weir.api.Claims;
import dev.weir.api.Principal;

/** Who a verified JWT says is calling. */
public record Identity(Principal principal, Claims claims) {}
