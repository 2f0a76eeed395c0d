package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;

/** The URLs and names of the application {@code diary}. */
final class Diaries {
    static final Path APP = Weir.app("diary");

    private Diaries() {}

    /** Returns an agent's name as one word of a shell. */
    static String quoted(String name) {
        return "'diary/local/Diary(\"" + name + "\")'";
    }

    static String lines(String name, String session) {
        return "/diaries/" + name + "/write/invocations/" + session + "/streams/lines";
    }

    static String answers(String name, String session) {
        return lines(name, session).replace("/lines", "/$result");
    }

    static String inFork(String slot, String fork) {
        return slot.replace("/invocations/", "/forks/" + fork + "/invocations/");
    }

    /** Asks for a fork that keeps the first lines of a session. */
    static Reply fork(Weir weir, String lines, String fork, int kept) {
        return weir.request("PUT", inFork(lines, fork))
                .header("Stream-Forked-From", lines)
                .header("Stream-Fork-Offset", -1)
                .header("Stream-Fork-Sub-Offset", kept)
                .send();
    }

    static String count(Weir weir, String name) {
        return weir.get("/diaries/" + name + "/count").expect(200).text();
    }

    static Reply post(Weir weir, String name, String endpoint) {
        return weir.request("POST", "/diaries/" + name + "/" + endpoint).send();
    }

    /** Writes 5000 lines in the session {@code bulk}, and closes it. */
    static void fill(Weir weir, String name) {
        String lines = "[" + String.join(",", Collections.nCopies(1000, "'x'")) + "]";
        for (int i = 0; i < 5; i++) {
            weir.append(lines(name, "bulk"), lines).expect(204);
        }
        weir.request("POST", lines(name, "bulk")).closing().send().expect(204);
        assertThat(Await.items(weir, answers(name, "bulk"), Integer.MAX_VALUE)).hasSize(5000);
    }

    /** Starts a call that sleeps for a day. Until then the agent can have no checkpoint, and each load replays it. */
    static void preventCheckpoints(Weir weir, String name) {
        String session = "/diaries/" + name + "/remind/invocations/sleep";
        weir.request("PUT", session + "?seconds=86400").send().expect(201);
        Await.items(weir, session + "/streams/$result", 1);
    }

    static String journal(Weir weir, String name) {
        return StoredAgent.named(weir, "diary/local/Diary(\"" + name + "\")").journal();
    }
}
