package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;

class MemoryStoreTest extends StoreContract {
    @Override
    protected Store openEmpty() {
        return new MemoryStore();
    }

    @Override
    protected Store reopen(Store closed) {
        return ((MemoryStore) closed).copy();
    }

    @Example
    void aCopyAndItsOriginChangeIndependently() {
        byte[] first = {1};
        byte[] second = {2};
        var origin = new MemoryStore();
        origin.commit(new Batch().put(first, first));

        var copy = origin.copy();
        origin.commit(new Batch().delete(first));
        copy.commit(new Batch().put(second, second));

        assertThat(copy.get(first)).isEqualTo(first);
        assertThat(origin.get(second)).isNull();
    }
}
