package showcase;

public final class Counter implements CounterAgent {
    private int count;

    @Override
    public int increment() {
        return ++count;
    }
}
