package dev.weir.cluster.placement;

import dev.weir.cluster.network.ClusterTls;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import scala.Option;

/**
 * Has both ends of Pekko's connections show a certificate of the cluster's authority, for a node's host.
 *
 * @param hosts gives those of the nodes that the database lists. A node that is too new for it connects again
 */
record MutualTls(SSLContext context, Supplier<List<String>> hosts) implements SSLEngineProvider {
    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        SSLEngine engine = context.createSSLEngine(host, port);
        engine.setUseClientMode(false);
        engine.setNeedClientAuth(true);
        return engine;
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        SSLEngine engine = context.createSSLEngine(host, port);
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        try {
            for (String node : hosts.get()) {
                if (ClusterTls.names(session.getPeerCertificates()[0], node)) {
                    return Option.empty();
                }
            }
            return Option.apply(new SSLPeerUnverifiedException(
                    "The certificate of " + session.getPeerPrincipal() + " names the host of no node of this cluster"));
        } catch (SSLPeerUnverifiedException | CertificateException e) {
            return Option.apply(e);
        }
    }
}
