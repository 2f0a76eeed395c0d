package dev.weir.server.access;

import org.jspecify.annotations.Nullable;

/**
 * Which JWTs a server trusts.
 *
 * @param issuer what the {@code iss} claim must be
 * @param audience what the {@code aud} claim must hold, or null for anything
 */
public record JwtSettings(String issuer, @Nullable String audience, JwtKeys keys) {}
