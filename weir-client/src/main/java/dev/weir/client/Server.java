package dev.weir.client;

import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Endpoints;
import java.net.URI;

/** A server's API port, with the token for it. */
public final class Server {

    final Endpoint endpoint;

    Server(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /**
     * Returns this user's {@code weir dev}: at its default port, or at the URL in the variable {@code WEIR_LOCAL_URL}. The
     * token is the one that it has left in the user's state folder.
     *
     * @throws IllegalStateException if that URL is not on loopback, or there is no home folder
     */
    public static Server local() {
        return new Server(Endpoints.local());
    }

    /**
     * Returns the server whose URL is in the environment variable {@code WEIR_CLOUD_URL}.
     *
     * @throws IllegalStateException if that holds no URL
     */
    public static Server cloud(String token) {
        return new Server(Endpoints.cloud(token));
    }

    /** Returns the server at a URL such as {@code https://weir.example.com:9881}. */
    public static Server custom(URI url, String token) {
        return new Server(new Endpoint(url, token));
    }

    /** Returns the URL, and never the token. */
    @Override
    public String toString() {
        return endpoint.toString();
    }
}
