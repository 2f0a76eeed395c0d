package dev.weir.server.access;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.X509KeyManager;

/**
 * A server's identity, as PEM files.
 *
 * @param certificate the server's certificate, then any intermediate ones
 * @param key its private key, RSA or EC and not encrypted
 */
public record TlsFiles(Path certificate, Path key) {
    /** Reads the files and checks them now, as a mistake would otherwise show only in failed handshakes. */
    public KeyCertOptions load(Vertx vertx) throws IOException {
        byte[] chain = read("certificate", certificate);
        PublicKey certified = certifiedKey(chain);
        PemKeyCertOptions options =
                new PemKeyCertOptions().setCertValue(Buffer.buffer(chain)).setKeyValue(Buffer.buffer(read("key", key)));
        if (!arePair(privateKey(options, certified, vertx), certified)) {
            throw new IOException("The TLS key " + key + " does not belong to the first certificate in " + certificate
                    + ". Give the key that the certificate was made for.");
        }
        return options;
    }

    private PublicKey certifiedKey(byte[] chain) throws IOException {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(chain))
                    .getPublicKey();
        } catch (CertificateException e) {
            throw new IOException(
                    "The TLS certificate " + certificate
                            + " is not one. Give a PEM file that starts with -----BEGIN CERTIFICATE-----.",
                    e);
        }
    }

    private PrivateKey privateKey(PemKeyCertOptions options, PublicKey certified, Vertx vertx) throws IOException {
        try {
            X509KeyManager keys =
                    (X509KeyManager) options.getKeyManagerFactory(vertx).getKeyManagers()[0];
            return requireNonNull(keys.getPrivateKey(keys.chooseServerAlias(certified.getAlgorithm(), null, null)));
        } catch (Exception e) {
            throw new IOException(
                    "The TLS key " + key + " cannot be used with " + certificate
                            + ". Give the certificate's RSA or EC private key, in PEM and not encrypted.",
                    e);
        }
    }

    private static boolean arePair(PrivateKey privateKey, PublicKey publicKey) {
        try {
            Signature signature =
                    Signature.getInstance(privateKey.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(privateKey);
            byte[] signed = signature.sign();
            signature.initVerify(publicKey);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static byte[] read(String what, Path file) throws IOException {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new IOException(
                    "The TLS " + what + " " + file + " cannot be read ("
                            + e.getClass().getSimpleName() + "). Check its path and permissions.",
                    e);
        }
    }
}
