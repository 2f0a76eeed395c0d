package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import dev.weir.state.value.CapturedVariable;
import dev.weir.state.value.Captures;
import dev.weir.state.value.Immutables;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what is sure to keep a method's inputs from resting. Of what it cannot follow it says nothing. */
final class Findings {
    /** @param calls from the innermost out to the producer's own code, or to the method if there is no producer */
    private record Context(@Nullable Scope maker, int lambda, List<Site> calls) {
        static final Context METHOD = new Context(null, -1, List.of());

        Context within(Site call) {
            List<Site> longer = new ArrayList<>(calls);
            longer.addFirst(call);
            return new Context(maker, lambda, longer);
        }
    }

    private final Set<String> found = new LinkedHashSet<>();
    private final Set<Scope> open = new HashSet<>();

    private Findings() {}

    static Set<String> in(Scope method) {
        Findings findings = new Findings();
        findings.walk(method, Context.METHOD);
        return findings.found;
    }

    private void walk(Scope scope, Context context) {
        if (open.add(scope)) {
            scope.body
                    .positions()
                    .filter(at -> scope.body.instruction(at) instanceof InvokeInstruction)
                    .forEach(at -> visit(scope, new Site(scope.body, at), context));
            open.remove(scope);
        }
    }

    private void visit(Scope scope, Site site, Context context) {
        int at = site.at();
        List<Role> operands = scope.operands(at);
        StreamCall call = StreamCall.at(site);
        Scope producer = call == StreamCall.PRODUCE ? scope.lambda(scope.makerOfLast(at)) : null;
        Scope callee = call == StreamCall.UNKNOWN ? scope.callee(at) : null;
        if (producer != null) {
            walk(producer, new Context(scope, scope.makerOfLast(at), List.of()));
        } else if (operands.stream().noneMatch(Role::isStream)) {
            return;
        } else if (callee != null) {
            walk(callee, context.within(site));
        } else if (operands.getFirst().isStream()) {
            switch (call) {
                case OPERATOR -> checkFunction(scope, scope.makerOfLast(at));
                case LIMIT ->
                    found.add("limit at " + site.place() + " keeps a count of its own."
                            + " Count in a field, and leave a for-each loop when it is reached");
                case ITERATOR, DRAIN, READ -> checkRead(scope, site, call, context);
                default -> {}
            }
        }
    }

    private void checkRead(Scope scope, Site site, StreamCall call, Context context) {
        List<Site> calls = context.within(site).calls();
        boolean isSingle = site.calledName().equals("pull") || site.calledName().equals("read");
        if (isSingle && calls.stream().noneMatch(each -> each.body().flow().isInLoop(each.at()))) {
            return;
        }
        if (context.maker() == null) {
            found.add("the input is read at " + site.place()
                    + ", before the method returns. Read it inside AgentStream.produce");
            return;
        }
        String obstacle = LoopCheck.obstacle(calls);
        if (obstacle != null) {
            found.add(obstacle);
        }
        checkFunction(context.maker(), context.lambda());
        if (call == StreamCall.DRAIN) {
            checkFunction(scope, scope.makerOfLast(site.at()));
        }
    }

    /** @param at the instruction that makes the function, or -1 if that is unknown */
    private void checkFunction(Scope scope, int at) {
        if (at < 0) {
            return;
        }
        Body body = scope.body;
        if (body.lambdaAt(at) != null) {
            List<Role> captures = scope.operands(at);
            for (int index = 0; index < captures.size(); index++) {
                if (captures.get(index) == Role.MUTABLE) {
                    found.add(CapturedVariable.at(body, at, index).obstacle());
                }
            }
        } else if (body.instruction(at) instanceof NewObjectInstruction object
                && Immutables.isNeverImmutable(body.load(object.className().asSymbol()))) {
            found.add("the function at " + body.place(at)
                    + " has a field that may change. Keep it in a field of the agent");
        } else if (body.instruction(at) instanceof InvokeInstruction call
                && call.owner().asInternalName().startsWith("java/util/function/")
                && Set.of("not", "negate", "and", "or", "andThen", "compose")
                        .contains(call.name().stringValue())) {
            found.add(
                    Captures.opaque("the function that " + call.name().stringValue() + " makes at " + body.place(at)));
        }
    }
}
