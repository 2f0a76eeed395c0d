package dev.weir.server.routes;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Lists what the error about a wrong agent definition must say. */
@Retention(RetentionPolicy.RUNTIME)
@interface Refused {
    String[] value();
}
