package weft.sim.statics;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Machine;

/**
 * What the renewed value of a field of main code takes over from the real one, so that a run sees how the test has set things up.
 *
 * @param registries the value itself, or those in its fields
 */
record Inheritance(List<Registry> registries) {
    static final Inheritance NONE = new Inheritance(List.of());

    /** A host's collections may hold connections, and so inherit nothing. */
    static Inheritance between(Machine machine, Object real, Object own, Scope scope) {
        Stream<Registry> inFields = Stream.empty();
        if (own.getClass().equals(real.getClass()) && !(own instanceof Collection || own instanceof Map)) {
            Settings settings = machine.apart(() -> Settings.in(own.getClass()));
            settings.plain().forEach(field -> field.set(own, (Object) field.get(real)));
            inFields = settings.collections().stream()
                    .flatMap(field -> Registry.of(machine, (Object) field.get(real), (Object) field.get(own)));
        }
        return scope == Scope.RUN
                ? new Inheritance(
                        Stream.concat(Registry.of(machine, real, own), inFields).toList())
                : NONE;
    }

    /** Whether the real value is not the initialiser's, but one of the project's own kinds that has replaced it, or a mock. */
    static boolean isStandIn(Object real, Object own) {
        if (isAlike(real, own)) {
            return false;
        }
        Class<?> kind = kindOf(real);
        Outline outline =
                Plans.of(kind.getClassLoader()).classes().outline(kind.getName().replace('.', '/'));
        return outline == null || outline.origin() == Origin.TEST || outline.origin() == Origin.MAIN;
    }

    static boolean isAlike(Object one, Object other) {
        return kindOf(one).equals(kindOf(other));
    }

    /** A lambda that is made again has a new class. */
    private static Class<?> kindOf(Object value) {
        return value.getClass().isHidden() ? value.getClass().getNestHost() : value.getClass();
    }
}
