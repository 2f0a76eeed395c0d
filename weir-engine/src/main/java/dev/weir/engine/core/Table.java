package dev.weir.engine.core;

import java.util.Arrays;

/** Every kind of stored record. A key is its partition, its table's letter and then what is listed here. */
public enum Table {
    /** Owner: an agent's type and id. */
    AGENTS('a'),
    /** Owner, page number: the time, and the journal entries of one commit. */
    JOURNALS('j'),
    /** Owner, page number counted down: where a replay can start, and on which revision. */
    REPLAY_STARTS('S'),
    /** Owner, page number: the whole checkpoint of such a start. */
    CHECKPOINTS('K'),
    /** Owner, last invocation before it, counted down: a start as format 1 wrote it. */
    FORMAT_1_STARTS('b'),
    /** Nothing: present once all agents of the partition have been loaded under format 2. */
    MIGRATED('M'),
    /** Owner, invocation: a call that was accepted and has not started. */
    QUEUED_CALLS('q'),
    /** Owner, principal, idempotency key: a call that starts at a time. With a zero after that, its content. */
    SCHEDULED_CALLS('l'),
    /** Owner: whether an agent is runnable, asleep until a time, or paused. One with nothing to do has none. */
    LIFECYCLES('w'),
    /** Owner: why an agent's code must not be run as it is. */
    QUARANTINES('Q'),
    /** Owner, method, session id: the invocation behind a session's URL. */
    SESSIONS('s'),
    /** Owner, principal, idempotency key: the invocation that ran under the key. */
    IDEMPOTENCY_KEYS('k'),
    /** Owner, first half of a key: present while an agent may send a call with such a key to another again. */
    SENT_CALLS('D'),
    /** Owner of zeros: a random number that changes whenever the partition loses idempotency keys. */
    KEY_REMOVALS('E'),
    /** Owner, invocation: a WebSocket session. */
    ATTACHMENTS('v'),
    /** Owner, invocation, number: a stream of such a session that its client may know of. */
    SESSION_STREAMS('r'),
    /** Owner of an attempt id: a digest of its message. Or an agent's owner and the id: a start that was accepted. */
    ATTEMPTS('e'),
    /** Owner of a fixed name: the keys that sign the tokens of such sessions, as format 1 kept them in clear. */
    FORMAT_1_SIGNING_KEYS('g'),
    /** Stream: its ending, and its tail as of a few chunks ago. A stream without one is open. */
    HEADS('h'),
    /** Stream, end position: a run of its items. */
    CHUNKS('c'),
    /** Stream, producer id: an idempotent producer's epoch and sequence. */
    PRODUCERS('p'),
    /** Owner, invocation: the agents that are forks of a session, or of its forks. */
    FORKS('f'),
    /** Owner of a copy: the agent that it was made from. Or that agent's owner and then the copy's. */
    LINEAGES('i'),
    /** Stream, owner of a copy: present while the copy's stream of the same number may have items of that one. */
    FORK_REFERENCES('n'),
    /** Owner: how much of an agent's past has been removed. It outlives the agent, whose call numbers must not recur. */
    TRIM_POINTS('z'),
    /** Owner: when an agent last got work. Present until retention has gone through all of its journal. */
    AGEING_AGENTS('m'),
    /** Owner, invocation, flag: an erasure that waits for a checkpoint. Or the owner alone: the page of a checkpoint that has to stay. */
    ERASURES('Z'),
    /** Owner of zeros: present while the store is held. */
    HELD('H'),
    /** Owner of a path: the plain stream there. */
    PLAIN_STREAMS('u'),
    /** Owner of a path, owner of a fork: present while the fork needs that plain stream's items. */
    HOLDS('o'),
    /** Owner of a fork: a hold that has to be released. */
    HOLD_DEBTS('d'),
    /** Time, key of a record: a reminder to look at that record. */
    ALARMS('t'),
    /** Owner of a name: a value of the server's own, such as a piece of deployed code. */
    METADATA('y'),
    /** Owner of a name: a random key, as format 1 kept it in clear. */
    FORMAT_1_SECRETS('x');

    /** The length of the partition and the letter. */
    public static final int PREFIX_BYTES = 2;

    private final char letter;

    Table(char letter) {
        this.letter = letter;
    }

    public static Table of(Key key) {
        return Arrays.stream(values())
                .filter(table -> table.letter == key.bytes()[1])
                .findFirst()
                .orElseThrow(() -> In.damaged("a key belongs to no table"));
    }

    public Out key(int partition) {
        return new Out().oneByte(partition).oneByte(letter);
    }

    public Out key(Owner owner) {
        Out key = key(owner.partition());
        Owner.write(key, owner);
        return key;
    }
}
