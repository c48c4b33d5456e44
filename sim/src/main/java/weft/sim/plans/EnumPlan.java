package weft.sim.plans;

import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import weft.sim.classes.Outline;

/**
 * Decides what a simulation has of its own in an enum of main code. A constant stays itself, since the test and the JDK know it. Its
 * constructor runs again on a <em>twin</em>, which then holds its changing fields.
 */
final class EnumPlan {
    private final Plans plans;

    EnumPlan(Plans plans) {
        this.plans = plans;
    }

    /** The fields that twins hold and, unless the class is a constant's body, the constants that have twins. */
    Map<String, Scope> scopesIn(Outline type) {
        List<Outline> withBodies = Stream.concat(
                        Stream.of(type),
                        type.nested().stream()
                                .flatMap(name ->
                                        Stream.ofNullable(plans.classes().outline(name)))
                                .filter(nested -> nested.supertypes().contains(type.name())))
                .toList();
        boolean isLive = withBodies.stream().anyMatch(this::isLive);
        Scope scope = isLive ? Scope.HOST : Scope.RUN;
        Map<String, Scope> scopes = new HashMap<>();
        changingFieldsOf(type).forEach(field -> scopes.put(field, scope));
        if (isLive
                || withBodies.stream().anyMatch(each -> !changingFieldsOf(each).isEmpty())) {
            type.fields().stream()
                    .filter(Outline.Field::isEnumConstant)
                    .forEach(constant -> scopes.put(constant.name(), scope));
        }
        return scopes;
    }

    private boolean isLive(Outline type) {
        Stream<String> made = constructorsOf(type).stream()
                .flatMap(element -> element instanceof NewObjectInstruction object
                        ? Stream.of(object.className().asInternalName())
                        : Stream.empty());
        return Stream.concat(instanceFieldsOf(type).flatMap(field -> field.held().stream()), made)
                .anyMatch(plans.types()::isLive);
    }

    private Set<String> changingFieldsOf(Outline type) {
        Set<String> names = Writes.takenFromTheMachine(constructorsOf(type));
        instanceFieldsOf(type)
                .filter(field -> !field.isFinal()
                        || field.isArray()
                        || field.isUntyped()
                        || plans.types().holdsChangingObjects(field))
                .forEach(field -> names.add(field.name()));
        names.removeAll(Calls.fieldsWithHandlesIn(modelOf(type)));
        return names;
    }

    private List<CodeElement> constructorsOf(Outline type) {
        return modelOf(type).methods().stream()
                .filter(method -> method.methodName().equalsString(INIT_NAME))
                .flatMap(method -> Calls.codeOf(method).stream())
                .toList();
    }

    private ClassModel modelOf(Outline type) {
        return plans.classes().model(type.name()).orElseThrow();
    }

    private static Stream<Outline.Field> instanceFieldsOf(Outline type) {
        return type.fields().stream().filter(field -> !field.isStatic());
    }
}
