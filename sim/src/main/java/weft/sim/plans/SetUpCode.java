package weft.sim.plans;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.CallSite;
import weft.sim.plans.Reach.Body;

/**
 * What a test's class files show it to do before a run. That tells a change which the test has made from one that is due to other tests, or to the clock.
 *
 * @param blindSpot a call or an annotation through which the set-up may do more than its class files show; or null
 * @param siblings what the other tests in those classes may do
 */
public record SetUpCode(Effects effects, @Nullable String blindSpot, List<Class<?>> testClasses, Effects siblings) {
    private record Key(List<Class<?>> candidates, List<CallSite> callers) {}

    private static final ClassValue<Map<Key, SetUpCode>> BY_TEST = new ClassValue<>() {
        @Override
        protected Map<Key, SetUpCode> computeValue(Class<?> test) {
            return new ConcurrentHashMap<>();
        }
    };

    /** The callers are the test's methods that wait for the simulation. */
    public static SetUpCode of(Class<?> test, List<CallSite> callers) {
        Class<?> named = test.isHidden() ? test.getNestHost() : test;
        Plans plans = Plans.of(named.getClassLoader());
        // A stack shows which class declares a test, but not which one has inherited it.
        Class<?> declaring = callers.isEmpty()
                ? named.getEnclosingClass()
                : callers.getLast().type();
        Stream<Class<?>> heirs = Stream.<Class<?>>iterate(declaring, Objects::nonNull, Class::getEnclosingClass)
                .flatMap(LoadedCode::subclassesOf);
        return BY_TEST.get(named)
                .computeIfAbsent(new Key(Stream.concat(Stream.of(named), heirs).toList(), callers), key -> {
                    SetUpMethods methods = new SetUpMethods(plans.classes(), key.candidates, callers);
                    Reach reach = new Reach(plans, methods.bodies());
                    return new SetUpCode(
                            new Effects(plans, reach),
                            new BlindSpots(plans).firstIn(named, methods, reach).orElse(null),
                            methods.hierarchy(),
                            new Effects(
                                    plans, new Reach(plans, methods.siblings(), Reach.Extent.NEAREST_WITH_CALLBACKS)));
                });
    }

    /** Whether the method, or the project's code that it calls, uses a static field of main code that can change. */
    public static boolean usesStaticState(Method method) {
        Plans plans = Plans.of(method.getDeclaringClass().getClassLoader());
        List<Body> roots = plans.classes().model(Types.nameOf(method.getDeclaringClass())).stream()
                .flatMap(type -> type.methods().stream())
                .filter(each -> each.methodName().equalsString(method.getName()))
                .map(Body::new)
                .toList();
        return new Effects(plans, new Reach(plans, roots)).usesStaticState();
    }
}
