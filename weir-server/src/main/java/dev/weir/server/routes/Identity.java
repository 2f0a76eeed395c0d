package dev.weir.server.routes;

import dev.weir.api.Claims;
import dev.weir.api.Principal;

/**
 * Who a verified JWT says is calling.
 *
 * @param ofFirstIssuer whether the issuer is the one whose users an agent's id names when its rules name no other
 */
public record Identity(Principal principal, Claims claims, boolean ofFirstIssuer) {}
