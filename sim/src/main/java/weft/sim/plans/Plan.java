package weft.sim.plans;

import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.reflect.AccessFlag;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/**
 * Decides which of one class's static fields a simulation has copies of. All others are the JVM's.
 *
 * <pre>
 * in         each host has its own                               each run has its own
 * a library  all that can change, if the class owns a thread;    nothing
 *            what the initialiser takes from the machine
 * main code  what owns a thread, or comes from the machine       all else that can change, in enums too
 * a test     a final field that holds a library's threads        a reading of the clock; a counter of ids
 * </pre>
 *
 * A library's other fields are caches and registries. To renew those would be slow, and to renew only some would be wrong.
 */
final class Plan {
    private static final Pattern PROCESSORS = Pattern.compile(".*Runtime\\.availableProcessors");
    private static final Pattern HANDLE = Pattern.compile("Ljava/.*(VarHandle|Updater);");
    private static final Pattern APPEND = Pattern.compile("java/util/.*\\.(add|offer|push)\\w*");
    private static final Pattern POOL_SIZE = Pattern.compile("(?i).*(thread|pool|worker|parallel|concurren).*");

    /**
     * Their declarations do not show it. The first has a counter that orders Netty's sets of channels. The others are H2's and Tomcat's
     * registries of what has not been closed, which would keep every run in memory.
     */
    private static final Set<String> KNOWN_OWNERS =
            Set.of("DefaultChannelId", "CloseWatcher", "AuthConfigFactory", "InstanceManagerBindings");

    private final Plans plans;
    private final ClassModel model;
    private final Outline outline;
    private final String name;
    private final List<Statement> statements;
    private final List<Outline.Field> statics;
    private final Map<String, Scope> scopes = new HashMap<>();

    private Plan(Plans plans, ClassModel model, Outline outline) {
        this.plans = plans;
        this.model = model;
        this.outline = outline;
        this.name = model.thisClass().asInternalName();
        this.statements = Statement.allIn(model);
        this.statics = outline.fields().stream()
                .filter(field -> field.isStatic() && !field.isEnumConstant())
                .toList();
    }

    /** By the names of the fields. */
    static Map<String, Scope> scopesIn(Plans plans, ClassModel model, Outline outline, Origin origin) {
        Plan plan = new Plan(plans, model, outline);
        switch (origin) {
            case LIBRARY -> plan.planLibrary();
            case MAIN -> plan.planMain();
            case TEST -> plan.planTest();
            case PLATFORM -> plan.isolateAllThatCanChange();
        }
        plan.shareFieldsWithHandles(origin);
        return Map.copyOf(plan.scopes);
    }

    private void planLibrary() {
        isolateLiveFields();
        boolean ownsThreads = !scopes.isEmpty()
                || outline.startsThreads()
                || outline.nested().stream().anyMatch(plans.types()::isThread)
                || KNOWN_OWNERS.contains(name.substring(name.lastIndexOf('/') + 1));
        if (ownsThreads) {
            isolateAllThatCanChange();
        }
        isolateWhatComesFromTheMachine();
    }

    private void planMain() {
        isolateLiveFields();
        isolateWhatComesFromTheMachine();
        List<Footprint> footprints = statements.stream()
                .map(statement -> Footprint.of(statement, outline, plans.classes()))
                .toList();
        isolateConstantsFromTheNetwork(footprints);
        footprints.forEach(this::isolateWhatHelpersTakeFromTheMachine);
        boolean ownsThreads = statics.stream().anyMatch(this::isLive);
        Writes writes = statics.stream().allMatch(Outline.Field::isFinal) && !ownsThreads
                ? null
                : Writes.in(plans.classes(), name);
        for (Outline.Field field : statics) {
            boolean isInitialised =
                    footprints.stream().anyMatch(each -> each.written().contains(field.name()));
            // A plain count may have given ids to constants, which no run makes again.
            boolean isPlainCount =
                    field.descriptor().matches("[IJ]") && !field.flags().contains(AccessFlag.VOLATILE);
            boolean isComputed = writes != null && writes.computes(field.name());
            boolean guardsWork = writes != null && Writes.isFlag(field.descriptor()) && writes.guardsWork(field.name());
            if (ownsThreads && isComputed && guardsWork) {
                scopes.put(field.name(), Scope.HOST);
            } else if ((isInitialised && plans.types().holdsChangingObjects(field)) || (isComputed && !isPlainCount)) {
                scopes.putIfAbsent(field.name(), Scope.RUN);
            } else if (!field.isFinal() || field.isArray()) {
                scopes.putIfAbsent(field.name(), Scope.RUN_FROM_OUTSIDE);
            }
        }
        if (outline.flags().contains(AccessFlag.ENUM)) {
            scopes.putAll(new EnumPlan(plans).scopesIn(outline));
        }
        boolean renewsMore;
        do {
            renewsMore = footprints.stream().anyMatch(this::renewWhatIsChangedAlongside);
        } while (renewsMore);
    }

    /** The JVM's own pass has no network in a simulation, so each host has to fetch them, and what is made from them. */
    private void isolateConstantsFromTheNetwork(List<Footprint> footprints) {
        Set<String> fetched = new HashSet<>();
        for (Footprint footprint : footprints) {
            if (footprint.usesNetwork() || !Collections.disjoint(footprint.read(), fetched)) {
                statics.stream()
                        .filter(field -> footprint.written().contains(field.name())
                                || (footprint.read().contains(field.name()) && field.isCollection()))
                        .forEach(field -> fetched.add(field.name()));
                assignedBy(footprint.statement())
                        .filter(this::isPlainConstant)
                        .forEach(field -> scopes.put(field.name(), field.isFinal() ? Scope.HOST : Scope.RUN));
            }
        }
    }

    private boolean isPlainConstant(Outline.Field field) {
        return !field.isArray()
                && !field.isUntyped()
                && !field.descriptor().contains("Logger")
                && !plans.types().holdsChangingObjects(field);
    }

    private void isolateWhatHelpersTakeFromTheMachine(Footprint footprint) {
        if (footprint.usesClockOrChance() || Calls.any(withHelpers(footprint.statement()), Calls.MACHINE)) {
            assignedBy(footprint.statement())
                    .filter(this::isPlainConstant)
                    .forEach(field -> scopes.putIfAbsent(field.name(), Scope.RUN));
        }
    }

    /** What a statement changes as it runs again must start again as often. Returns whether that took a new scope. */
    private boolean renewWhatIsChangedAlongside(Footprint footprint) {
        boolean found = false;
        Set<Scope> renewed = footprint.renewedIn(scopes, Origin.MAIN);
        boolean appendsForEachHost =
                renewed.contains(Scope.HOST) && Calls.any(footprint.statement().code(), APPEND);
        if (!renewed.isEmpty()) {
            for (Outline.Field field : statics) {
                if (appendsForEachHost
                        && field.isCollection()
                        && footprint.read().contains(field.name())) {
                    found |= scopes.replace(field.name(), Scope.RUN, Scope.HOST);
                } else if (footprint.read().contains(field.name())
                        && (field.isArray() || footprint.written().contains(field.name()))) {
                    found |= scopes.replace(field.name(), Scope.RUN_FROM_OUTSIDE, Scope.RUN);
                } else if (field.isUntyped() && footprint.assigned().contains(field.name())) {
                    found |= scopes.putIfAbsent(field.name(), Scope.RUN) == null;
                }
            }
        }
        return found;
    }

    /** In main code, a run that uses such a field or its handle has escaped. */
    private void shareFieldsWithHandles(Origin origin) {
        Set<String> named = scopes.isEmpty() && origin != Origin.MAIN ? Set.of() : Calls.fieldsWithHandlesIn(model);
        boolean isEnum = outline.flags().contains(AccessFlag.ENUM);
        if (outline.fields().stream()
                .noneMatch(field -> named.contains(field.name()) && !field.isFinal() && (field.isStatic() || isEnum))) {
            return;
        }
        if (origin != Origin.MAIN) {
            scopes.clear();
            return;
        }
        statics.stream()
                .filter(field -> named.contains(field.name())
                        || HANDLE.matcher(field.descriptor()).matches())
                .forEach(field -> scopes.put(field.name(), Scope.SHARED));
    }

    private void planTest() {
        for (Statement statement : statements) {
            boolean readsClock = Calls.any(statement.code(), Calls.CLOCK);
            assignedBy(statement).filter(Outline.Field::isFinal).forEach(field -> {
                if (field.descriptor().startsWith("L")
                        && isLiveAndNoTestType(field.held().getFirst())) {
                    scopes.put(field.name(), Scope.HOST);
                } else if (readsClock
                        && (plans.types().isConstant(field)
                                || field.descriptor().contains("/function/"))) {
                    scopes.put(field.name(), Scope.RUN);
                }
            });
        }
        for (Outline.Field field : statics) {
            if (Counters.handsOutIds(plans.classes(), model, field)) {
                scopes.put(field.name(), Scope.RUN);
            }
        }
    }

    private void isolateLiveFields() {
        for (Outline.Field field : statics) {
            if (isLive(field)) {
                scopes.put(field.name(), Scope.HOST);
            }
        }
        for (Statement statement : statements) {
            if (statement
                    .all(NewObjectInstruction.class)
                    .anyMatch(made -> plans.types().isLive(made.className().asInternalName()))) {
                isolateAssigned(statement);
            }
        }
    }

    private void isolateAllThatCanChange() {
        for (Outline.Field field : statics) {
            if (!field.isFinal() || !plans.types().isConstant(field) || isLive(field)) {
                scopes.put(field.name(), Scope.HOST);
            }
        }
    }

    private void isolateWhatComesFromTheMachine() {
        for (Statement statement : statements) {
            List<CodeElement> withHelpers = withHelpers(statement);
            if (Calls.any(statement.code(), Calls.MACHINE)
                    || (Calls.any(withHelpers, PROCESSORS) && sizesPool(statement))
                    || withHelpers.stream().anyMatch(this::readsPerHost)) {
                isolateAssigned(statement);
            }
        }
    }

    /** Any other use of the count of processors may have sized an array that all runs share, as in Jackson's caches. */
    private boolean sizesPool(Statement statement) {
        return plans.types().isLive(name)
                || assignedBy(statement)
                        .anyMatch(field -> POOL_SIZE.matcher(field.name()).matches());
    }

    /** Its code, and that of the constructors and of the class's own methods and lambdas that it names. */
    private List<CodeElement> withHelpers(Statement statement) {
        Stream<CodeElement> helpers =
                statement.code().stream().flatMap(Calls::madeBy).flatMap(this::codeOfHelper);
        return Stream.concat(statement.code().stream(), helpers).toList();
    }

    private Stream<CodeElement> codeOfHelper(MemberRefEntry call) {
        String owner = call.owner().asInternalName();
        boolean isConstructor = call.name().equalsString(INIT_NAME) && !Origin.isPlatform(owner);
        Optional<ClassModel> type = owner.equals(name)
                ? Optional.of(model)
                : isConstructor ? plans.classes().model(owner) : Optional.empty();
        return type.stream()
                .flatMap(found -> found.methods().stream())
                .filter(method -> method.methodName().equalsString(call.name().stringValue()))
                .flatMap(method -> Calls.codeOf(method).stream());
    }

    /** A logger or a marker object that the same statement happens to make stays as it is. */
    private void isolateAssigned(Statement statement) {
        assignedBy(statement)
                .filter(field -> !field.isUntyped() && !field.descriptor().endsWith("Logger;"))
                .forEach(field -> scopes.put(field.name(), Scope.HOST));
    }

    private boolean readsPerHost(CodeElement element) {
        if (!(element instanceof FieldInstruction read) || read.opcode() != Opcode.GETSTATIC) {
            return false;
        }
        String owner = read.owner().asInternalName();
        String field = read.name().stringValue();
        return (owner.equals(name) ? scopes.get(field) : plans.scopeOf(owner, field)) == Scope.HOST;
    }

    private boolean isLive(Outline.Field field) {
        return field.held().stream().anyMatch(plans.types()::isLive);
    }

    private boolean isLiveAndNoTestType(String type) {
        Outline held = plans.classes().outline(type);
        return held != null
                && held.origin() != outline.origin()
                && held.origin() != Origin.TEST
                && plans.types().isLive(type);
    }

    private Stream<Outline.Field> assignedBy(Statement statement) {
        return statement
                .accesses(Opcode.PUTSTATIC)
                .filter(write -> write.owner().asInternalName().equals(name))
                .flatMap(write -> statics.stream().filter(field -> write.name().equalsString(field.name())));
    }
}
