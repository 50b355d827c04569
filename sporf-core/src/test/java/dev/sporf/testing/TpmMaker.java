package dev.sporf.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Makes swtpms with endorsement certificates, under a certificate authority of its own. */
public final class TpmMaker {
    /** An attestation key's attributes and algorithms, as tpm2-tools spells them. */
    public static final String ATTESTING = "fixedtpm|fixedparent|sensitivedataorigin|userwithauth|restricted|sign";

    public static final String ECC_KEY = "ecc256:ecdsa-sha256:null";
    public static final String RSA_KEY = "rsa2048:rsassa-sha256:null";

    private final Path directory;

    public TpmMaker(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory).toAbsolutePath();
        Files.writeString(directory.resolve("ca.options"), "");
        Files.write(
                directory.resolve("ca.conf"),
                List.of(
                        "statedir = " + this.directory,
                        "signingkey = " + file("signkey.pem"),
                        "issuercert = " + issuer(),
                        "certserial = " + file("serial")));
        Files.write(
                directory.resolve("setup.conf"),
                List.of(
                        "create_certs_tool = " + Programs.require("swtpm_localca", "swtpm-tools"),
                        "create_certs_tool_config = " + file("ca.conf"),
                        "create_certs_tool_options = " + file("ca.options")));
    }

    /** Starts a new TPM, with certificates for its RSA 2048 and P-384 endorsement keys. */
    public Swtpm make(String name) throws IOException, InterruptedException {
        Path state = Files.createDirectories(directory.resolve(name));
        run(
                "swtpm_setup",
                "swtpm-tools",
                "--tpm2",
                "--create-ek-cert",
                "--tpmstate",
                state,
                "--config",
                file("setup.conf"));
        return Swtpm.start(state);
    }

    /** The certificate of the authority that signs, once a TPM has been made. */
    public Path issuer() {
        return file("issuercert.pem");
    }

    /** The root above the issuer. */
    public Path root() {
        return file("swtpm-localca-rootca-cert.pem");
    }

    /** Certifies any key, given as a DER SubjectPublicKeyInfo. */
    public Path certify(Bytes key) throws IOException, InterruptedException {
        return certify(key, issuer(), file("signkey.pem"));
    }

    /** As {@link #certify(Bytes)}, by the holder of a certificate that the issuer gave to no authority. */
    public Path certifyWithoutAuthority(Bytes key, Path holder) throws IOException, InterruptedException {
        run(
                "openssl",
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ed25519",
                "-noenc",
                "-keyout",
                "holder.key",
                "-subj",
                "/CN=holder",
                "-addext",
                "basicConstraints=CA:FALSE",
                "-CA",
                issuer(),
                "-CAkey",
                "signkey.pem",
                "-out",
                holder);
        return certify(key, holder, file("holder.key"));
    }

    private Path certify(Bytes key, Path signer, Path signingKey) throws IOException, InterruptedException {
        String pem = "-----BEGIN PUBLIC KEY-----\n" + Base64.getMimeEncoder().encodeToString(key.toArray())
                + "\n-----END PUBLIC KEY-----\n";
        Path subject = Files.writeString(file("subject.pem"), pem);
        Path certificate = file(Sha256.of(key.toArray()) + ".pem");
        run(
                "openssl",
                "openssl",
                "x509",
                "-new",
                "-subj",
                "/CN=key",
                "-force_pubkey",
                subject,
                "-CA",
                signer,
                "-CAkey",
                signingKey,
                "-out",
                certificate);
        return certificate;
    }

    /** An endorsement key's SubjectPublicKeyInfo as tpm2-tools derives it. No server may be using the TPM. */
    public Bytes endorsementKey(Swtpm tpm, String algorithm) throws IOException, InterruptedException {
        tool(tpm, "tpm2_createek", "-G", algorithm, "-c", "ek.ctx", "-u", "ek.der", "-f", "der");
        tool(tpm, "tpm2_flushcontext", "-t");
        return Bytes.of(Files.readAllBytes(file("ek.der")));
    }

    /** The fingerprint of {@link #endorsementKey}. */
    public String fingerprint(Swtpm tpm, String algorithm) throws IOException, InterruptedException {
        return Sha256.of(endorsementKey(tpm, algorithm).toArray()).hex();
    }

    /** Stores a key's template in NV memory, as a cloud does, and gives the key as tpm2-tools derives it. */
    public Bytes provision(Swtpm tpm, int index, String algorithm, String attributes)
            throws IOException, InterruptedException {
        tool(
                tpm,
                "tpm2_createprimary",
                "-C",
                "e",
                "-G",
                algorithm,
                "-a",
                attributes,
                "--template-data",
                "template",
                "-o",
                "ak.der",
                "-f",
                "der");
        tool(tpm, "tpm2_flushcontext", "-t");
        store(tpm, index, file("template"));
        return Bytes.of(Files.readAllBytes(file("ak.der")));
    }

    /** Leaves an RSA attestation key under the endorsement key at a persistent handle, and gives it. */
    public Bytes persist(Swtpm tpm, int handle) throws IOException, InterruptedException {
        var unused = endorsementKey(tpm, "rsa");
        tool(tpm, "tpm2_createak", "-C", "ek.ctx", "-G", "rsa", "-c", "ak.ctx", "-u", "ak.der", "-f", "der");
        tool(tpm, "tpm2_flushcontext", "-t");
        tool(tpm, "tpm2_evictcontrol", "-c", "ak.ctx", "0x" + Integer.toHexString(handle));
        tool(tpm, "tpm2_flushcontext", "-t");
        return Bytes.of(Files.readAllBytes(file("ak.der")));
    }

    /** Writes a file to a new NV index that everyone may read. */
    public void store(Swtpm tpm, int index, Path content) throws IOException, InterruptedException {
        store(tpm, index, content, "authread");
    }

    /** As {@link #store(Swtpm, int, Path)}, for the readers that this attribute names. */
    public void store(Swtpm tpm, int index, Path content, String readers) throws IOException, InterruptedException {
        tool(tpm, "tpm2_nvdefine", index, "-s", Files.size(content), "-a", "ownerwrite|no_da|" + readers);
        tool(tpm, "tpm2_nvwrite", index, "-C", "o", "-i", content);
    }

    /** The objects and sessions that are loaded in a TPM, as tpm2-tools lists them. */
    public String handles(Swtpm tpm) throws IOException, InterruptedException {
        return tool(tpm, "tpm2_getcap", "handles-transient") + tool(tpm, "tpm2_getcap", "handles-loaded-session");
    }

    private Path file(String name) {
        return directory.resolve(name);
    }

    /** Runs one of tpm2-tools in this maker's directory. */
    public String tool(Swtpm tpm, String program, Object... arguments) throws IOException, InterruptedException {
        return run(
                program,
                "tpm2-tools",
                Stream.concat(Stream.of("-T", tpm.tcti()), Arrays.stream(arguments))
                        .toArray());
    }

    private String run(String program, String debianPackage, Object... arguments)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Programs.require(program, debianPackage).toString()));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as("%s: %s", command, result).isZero();
        return result.out();
    }
}
