package dev.weir.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.wire.ApiException;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.session.SessionLimits;
import dev.weir.schema.agent.AgentName;
import dev.weir.schema.tagged.TaggedException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "invoke",
        description = "Calls a method of an agent, which is created if need be.",
        footer = {
            "",
            "WEIR_URL and WEIR_TOKEN win over the manifest. Without either, the server is",
            "the one that 'weir dev' or 'weir serve' runs on this machine.",
            "",
            "Examples:",
            "  weir agent invoke 'CounterAgent(\"c1\")' increment",
            "  echo hello | weir agent invoke 'Pipe(\"demo\")' uppercase -",
            "  weir agent invoke 'MediaAgent(\"studio-a\")' uploadVideo - \\",
            "    --stdin-format raw < recording.mp4",
            "  weir agent invoke 'MediaAgent(\"studio-a\")' renderAudio 60 \\",
            "    --stdout-format raw --save-session tone.json > tone.wav",
            "  weir agent invoke 'MediaAgent(\"studio-a\")' renderAudio 60 \\",
            "    --stdout-format raw --resume-session tone.json >> tone.wav"
        },
        abbreviateSynopsis = true,
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InvokeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "AGENT",
            description = "[[APP/]ENV/]Type(ID...), with [UUID] after it for a phantom. Quote it for the shell.")
    private String agent;

    @Parameters(index = "1", paramLabel = "METHOD", description = "The method. index_words finds indexWords.")
    private String method;

    @Parameters(
            index = "2..*",
            paramLabel = "ARG",
            description = "A JSON value for each parameter. A string needs no quotes, and - is standard input.")
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--format", paramLabel = "text|json|yaml", description = "How to print values. Default: text")
    private Format format = Format.TEXT;

    @Option(
            names = {"-i", "--idempotency-key"},
            paramLabel = "KEY",
            description = "Calls with one key run once. Without it, or with -, the key is new.")
    private @Nullable String key;

    @Option(
            names = {"-t", "--trigger"},
            description = "Queue the call and do not wait for it.")
    private boolean trigger;

    @Option(
            names = "--schedule-at",
            paramLabel = "TIME",
            description = "With --trigger, when to run it, as in 2030-03-04T05:06:07Z.")
    private @Nullable String scheduleAt;

    @Mixin
    private final StreamOptions streamOptions = new StreamOptions();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    /** Golem's scripts pass it to hide an agent's logs, which Weir never shows here. */
    @Option(
            names = {"-n", "--no-stream"},
            hidden = true)
    boolean noLogs;

    @Override
    public Integer call() throws IOException {
        Stderr stderr = new Stderr(spec.commandLine().getErr());
        try {
            return invoke(stderr);
        } catch (InvokeException e) {
            if (e.isUsage()) {
                throw new ParameterException(spec.commandLine(), e.getMessage());
            }
            stderr.error(String.valueOf(e.getMessage()));
        } catch (SessionException | TaggedException e) {
            stderr.error("The server's answer cannot be read: " + e.getMessage());
        }
        return ExitCode.SOFTWARE;
    }

    private int invoke(Stderr stderr) throws IOException {
        requireReadableArguments();
        AgentName name = agentName();
        Instant time = scheduledTime();
        String givenKey = givenKey();
        Target target = targetOptions.find(name.application(), name.environment());
        Call call = Call.bind(signature(target, name.type()), name.arguments(), name.phantom(), arguments);
        streamOptions.check(call);
        if (call.signature().streaming()) {
            if (trigger) {
                throw InvokeException.usage(
                        call.signature().method() + " has streams, which need a connection. Leave --trigger out.");
            }
            return streamOptions.run(target.endpoint(), call, givenKey, format, stderr);
        }
        RestCall rest = new RestCall(
                target.endpoint(),
                call,
                givenKey != null ? givenKey : UUID.randomUUID().toString(),
                format);
        Stdout stdout = new Stdout();
        stdout.write(trigger ? rest.trigger(time) : rest.await());
        stdout.flush();
        return ExitCode.OK;
    }

    /** The JVM decodes arguments by the locale, and puts U+FFFD for what it cannot. */
    private void requireReadableArguments() {
        if ((agent + key + arguments).indexOf('\uFFFD') >= 0) {
            throw InvokeException.usage("An argument is not text in this locale. Set LC_ALL=C.UTF-8, or write the"
                    + " character as a \\u escape in a quoted string.");
        }
    }

    private AgentName agentName() {
        try {
            return AgentName.parse(agent);
        } catch (IllegalArgumentException e) {
            throw InvokeException.usage(String.valueOf(e.getMessage()));
        }
    }

    private @Nullable String givenKey() {
        if (key != null && (key.isEmpty() || key.getBytes(UTF_8).length > SessionLimits.KEY_BYTES_MAX)) {
            throw InvokeException.usage("An idempotency key has 1 to " + SessionLimits.KEY_BYTES_MAX + " bytes.");
        }
        return "-".equals(key) ? null : key;
    }

    private @Nullable Instant scheduledTime() {
        if (scheduleAt == null) {
            return null;
        }
        if (!trigger) {
            throw InvokeException.usage("--schedule-at does not wait for a result, so it needs --trigger.");
        }
        try {
            return OffsetDateTime.parse(scheduleAt.strip().replace(' ', 'T')).toInstant();
        } catch (DateTimeParseException e) {
            throw InvokeException.usage(
                    "'" + scheduleAt
                            + "' is not a time with an offset. Write one like 2030-03-04T05:06:07Z or 2030-03-04T06:06:07+01:00.");
        }
    }

    /** This is the first request, so it is what finds a wrong address or token. */
    private Signature signature(Target target, String type) {
        Endpoint endpoint = target.endpoint();
        try {
            return new Catalog(Rest.get(endpoint, Catalog.PATH))
                    .find(target.application(), target.environment(), type, method);
        } catch (ConnectException e) {
            throw new InvokeException(e.getMessage() + ". Start a server, as with 'weir dev', or set WEIR_URL.");
        } catch (IOException e) {
            if (e instanceof ApiException refusal && refusal.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new InvokeException(
                        endpoint + " does not accept the token. Set WEIR_TOKEN to the server's token.");
            }
            throw new InvokeException(endpoint + " did not list its agent types. Is that a server's API port? "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }
}
