package dev.weir.api.internal;

/** Marks an adapter's class whose objects never change in a way that can be seen, whatever their fields suggest. */
public interface Immutable {}
