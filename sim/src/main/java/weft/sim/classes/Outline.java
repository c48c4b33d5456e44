package weft.sim.classes;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a class file. Types are internal names, as in {@code java/lang/Thread}.
 *
 * @param returned what the methods of an interface return, which is all that it tells of what it holds
 * @param nested its inner classes
 * @param startsThreads whether it makes a plain thread, a timer or a pool
 */
public record Outline(
        String name,
        Origin origin,
        Set<AccessFlag> flags,
        List<String> supertypes,
        List<Field> fields,
        List<String> returned,
        List<String> nested,
        Set<String> synchronizedMethods,
        boolean startsThreads) {
    private static final Pattern CLASS_NAME = Pattern.compile("L([\\w/$]+)[;<]");
    private static final Pattern COLLECTION =
            Pattern.compile("Ljava/util/.*(Collection|List|Set|Queue|Deque|Map|Properties);");
    private static final Pattern THREAD_MAKER = Pattern.compile(
            "java/(lang/Thread|util/Timer)\\.<init>|java/lang/Thread\\.(of|startV).*|java/util/concurrent/Executors\\.new.*");

    /** A field. What it holds is its type, and for one of the JDK's containers, the types of the elements. */
    public record Field(String name, String descriptor, Set<AccessFlag> flags, List<String> held) {
        public boolean isStatic() {
            return flags.contains(AccessFlag.STATIC);
        }

        /** Its declaration says nothing about what it holds. */
        public boolean isUntyped() {
            return descriptor.equals("Ljava/lang/Object;");
        }

        public boolean isPrimitive() {
            return descriptor.length() == 1;
        }

        public boolean isArray() {
            return descriptor.startsWith("[");
        }

        public boolean isEnumConstant() {
            return flags.contains(AccessFlag.ENUM);
        }

        /** Whether it is declared as one of the JDK's collections or maps. */
        public boolean isCollection() {
            return COLLECTION.matcher(descriptor).matches();
        }

        public boolean isFinal() {
            return flags.contains(AccessFlag.FINAL);
        }
    }

    static Outline of(ClassModel model, Origin origin) {
        String name = model.thisClass().asInternalName();
        List<String> supertypes = new ArrayList<>();
        model.superclass().ifPresent(type -> supertypes.add(type.asInternalName()));
        model.interfaces().forEach(type -> supertypes.add(type.asInternalName()));
        List<Field> fields = new ArrayList<>();
        List<String> returned = new ArrayList<>();
        List<String> nested = new ArrayList<>();
        boolean startsThreads = false;
        for (FieldModel field : model.fields()) {
            if (field.findAttribute(Attributes.constantValue()).isEmpty()
                    && !field.flags().has(AccessFlag.SYNTHETIC)) {
                fields.add(new Field(
                        field.fieldName().stringValue(),
                        field.fieldType().stringValue(),
                        field.flags().flags(),
                        heldBy(field)));
            }
        }
        if (origin != Origin.PLATFORM) {
            if (model.flags().has(AccessFlag.INTERFACE)) {
                model.methods()
                        .forEach(method -> returned.addAll(
                                classesIn(method.methodTypeSymbol().returnType().descriptorString())));
            }
            for (PoolEntry entry : model.constantPool()) {
                if (entry instanceof ClassEntry type && type.asInternalName().startsWith(name + "$")) {
                    nested.add(type.asInternalName());
                }
                startsThreads |= entry instanceof MethodRefEntry call && makesThread(call);
            }
        }
        Set<String> synchronizedMethods = new HashSet<>();
        for (MethodModel method : model.methods()) {
            if (method.flags().has(AccessFlag.SYNCHRONIZED)) {
                synchronizedMethods.add(method.methodName().stringValue());
            }
        }
        return new Outline(
                name,
                origin,
                model.flags().flags(),
                supertypes,
                fields,
                returned,
                nested,
                synchronizedMethods,
                startsThreads);
    }

    public @Nullable Field field(String fieldName) {
        for (Field field : fields) {
            if (field.name.equals(fieldName)) {
                return field;
            }
        }
        return null;
    }

    private static List<String> classesIn(String descriptorOrSignature) {
        return CLASS_NAME
                .matcher(descriptorOrSignature)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static boolean makesThread(MethodRefEntry call) {
        String owner = call.owner().asInternalName();
        return owner.startsWith("java/")
                && THREAD_MAKER.matcher(owner + "." + call.name().stringValue()).matches();
    }

    private static List<String> heldBy(FieldModel field) {
        String descriptor = field.fieldType().stringValue();
        boolean isContainer = (descriptor.startsWith("Ljava/util/") || descriptor.startsWith("Ljava/lang/ref/"))
                && !descriptor.contains("Updater")
                && !descriptor.contains("Comparator")
                && (!descriptor.contains("/function/") || descriptor.contains("Supplier"));
        return classesIn(field.findAttribute(Attributes.signature())
                .filter(_ -> isContainer)
                .map(signature -> signature.signature().stringValue())
                .orElse(descriptor));
    }
}
