package dev.weir.cluster.network;

import dev.weir.server.access.TlsFiles;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLContext;

/** A node's certificate, and the authority that has signed the other nodes'. Each has to name its node's host. */
public record ClusterTls(KeyCertOptions identity, TrustOptions trust, SSLContext context) {
    /** The kinds of subject alternative names, from RFC 5280. */
    private static final Integer DNS_NAME = 2;

    private static final Integer IP_ADDRESS = 7;

    /** @param host the name under which the other nodes reach this one */
    public static ClusterTls load(TlsFiles own, Path authority, String host, Vertx vertx) throws IOException {
        KeyCertOptions identity = own.load(vertx);
        requireNames(own.certificate(), host);
        try {
            TrustOptions trust = new PemTrustOptions().addCertValue(Buffer.buffer(Files.readAllBytes(authority)));
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(
                    identity.getKeyManagerFactory(vertx).getKeyManagers(),
                    trust.getTrustManagerFactory(vertx).getTrustManagers(),
                    null);
            return new ClusterTls(identity, trust, context);
        } catch (Exception e) {
            throw new IOException(
                    "The cluster's authority " + authority + " cannot be used ("
                            + e.getClass().getSimpleName() + "). Give a readable PEM certificate.",
                    e);
        }
    }

    /** The mistake would otherwise show only in the other nodes' failed handshakes. */
    private static void requireNames(Path file, String host) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (!names(CertificateFactory.getInstance("X.509").generateCertificate(in), host)) {
                throw new IOException("The node's certificate " + file + " does not name " + host
                        + ", so the other nodes would refuse it. Give one with that subject alternative name, or set"
                        + " --cluster-advertise to a name that it has.");
            }
        } catch (CertificateException e) {
            throw new IOException("The node's certificate " + file + " is damaged. Replace it.", e);
        }
    }

    /** Whether a subject alternative name stands for a host. The JDK checks that only for the end that was dialled. */
    public static boolean names(Certificate certificate, String host) throws CertificateException {
        Collection<List<?>> names = ((X509Certificate) certificate).getSubjectAlternativeNames();
        return names != null && names.stream().anyMatch(name -> standsFor(name.get(0), name.get(1), host));
    }

    private static boolean standsFor(Object kind, Object name, String host) {
        try {
            InetAddress address = InetAddress.ofLiteral(host);
            return kind.equals(IP_ADDRESS) && address.equals(InetAddress.ofLiteral(name.toString()));
        } catch (IllegalArgumentException notAnAddress) {
            return kind.equals(DNS_NAME)
                    && (host.equalsIgnoreCase(name.toString())
                            || host.replaceFirst("^[^.]+\\.", "*.").equalsIgnoreCase(name.toString()));
        }
    }
}
