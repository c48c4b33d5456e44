package weft.sim.machine;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** What one host, or one run, has of its own. Keys are compared by identity. */
public final class Locals {
    private final IdentityHashMap<Object, Object> values = new IdentityHashMap<>();
    private final List<Runnable> lastActions = new ArrayList<>();

    /** The value is made at first use. */
    @SuppressWarnings("unchecked") // Each key has one type of value.
    public <T> T get(Object key, Supplier<T> initial) {
        Object value = values.get(key);
        if (value == null) { // Making it may switch, or ask for other locals.
            T made = initial.get();
            value = Objects.requireNonNullElse(values.putIfAbsent(key, made), made);
        }
        return (T) value;
    }

    public void set(Object key, Object value) {
        values.put(key, value);
    }

    /** For when the host stops, or the run ends. The action must not wait. */
    public void atEnd(Runnable action) {
        lastActions.add(action);
    }

    void end() {
        lastActions.forEach(Runnable::run);
        lastActions.clear();
    }
}
