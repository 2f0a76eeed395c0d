package dev.weir.benchmarks;

import java.net.URI;

/**
 * The URLs of one connection's traffic.
 *
 * @param resource what to PUT to create the streams
 * @param output where the items appended to {@code input} turn up; for a plain stream, the same URL
 */
record Lane(int number, URI resource, URI input, URI output) {}
