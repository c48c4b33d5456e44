package weft.spin;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads the methods that a loop calls, through a thread's class loader. */
final class Callees {
    static final String HINT = "java/lang/Thread.onSpinWait";

    private static final int DEEPEST_HELPER = 2;

    /** What only a spin calls. A helper that locks or sleeps now and then is common in plain computations too. */
    private static final Pattern SPINNING_CALL =
            Pattern.compile("java/lang/Thread\\.onSpinWait|java/util/concurrent/locks/LockSupport\\.park\\w*");

    private final ClassLoader loader;
    private final Map<String, Optional<ClassModel>> classes = new HashMap<>();

    Callees(@Nullable ClassLoader loader) {
        this.loader = Objects.requireNonNullElseGet(loader, ClassLoader::getSystemClassLoader);
    }

    /** Those of that name; none if the class has no file that can be read. */
    Stream<MethodModel> methods(String internalName, String name) {
        return classes.computeIfAbsent(internalName, this::read).stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodName().equalsString(name));
    }

    boolean isSynchronized(InvokeInstruction call) {
        return helpersOf(call).anyMatch(Loop::isAlwaysSynchronized);
    }

    Set<String> classesRead() {
        return classes.keySet().stream().map(name -> name.replace('/', '.')).collect(Collectors.toSet());
    }

    /** As {@code owner.name}: all that the instructions call, and the spinning calls of their helpers and lambdas. */
    List<String> reachedBy(MethodModel method, List<Instruction> instructions) {
        List<InvokeInstruction> calls = callsIn(instructions.stream()).toList();
        Stream<String> indirect = calls.stream().flatMap(call -> reachedThrough(call, DEEPEST_HELPER));
        if (calls.stream().anyMatch(call -> call.isInterface() && isFunctional(call))) {
            indirect = Stream.concat(indirect, namedIn(method.parent().orElseThrow()));
        }
        return Stream.concat(
                        calls.stream().map(call -> nameOf(call.method())),
                        indirect.filter(SPINNING_CALL.asMatchPredicate()))
                .toList();
    }

    private Stream<String> reachedThrough(InvokeInstruction call, int depth) {
        return depth == 0
                ? Stream.empty()
                : helpersOf(call)
                        .flatMap(helper -> helper.code().stream())
                        .flatMap(code -> callsIn(code.elementStream()))
                        .flatMap(inner ->
                                Stream.concat(Stream.of(nameOf(inner.method())), reachedThrough(inner, depth - 1)));
    }

    /** The JDK's own, such as StringBuffer's, turn up in plain computations. */
    private Stream<MethodModel> helpersOf(InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        return owner.startsWith("java/")
                ? Stream.empty()
                : methods(owner, call.name().stringValue())
                        .filter(method ->
                                method.methodType().equalsString(call.type().stringValue()));
    }

    /** Which lambda is called cannot be known, so it is taken to be any of the same class. */
    private static Stream<String> namedIn(ClassModel type) {
        return StreamSupport.stream(type.constantPool().spliterator(), false)
                .filter(MemberRefEntry.class::isInstance)
                .map(entry -> nameOf((MemberRefEntry) entry));
    }

    private static boolean isFunctional(InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        return !owner.startsWith("java/")
                || owner.equals("java/lang/Runnable")
                || owner.startsWith("java/util/function/");
    }

    private static Stream<InvokeInstruction> callsIn(Stream<? extends CodeElement> code) {
        return code.filter(InvokeInstruction.class::isInstance).map(InvokeInstruction.class::cast);
    }

    private static String nameOf(MemberRefEntry member) {
        return member.owner().asInternalName() + "." + member.name();
    }

    private Optional<ClassModel> read(String internalName) {
        try (InputStream file = loader.getResourceAsStream(internalName + ".class")) {
            return file == null ? Optional.empty() : Optional.of(ClassFile.of().parse(file.readAllBytes()));
        } catch (IOException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
