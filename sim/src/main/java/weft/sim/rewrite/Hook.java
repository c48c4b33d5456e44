package weft.sim.rewrite;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a public static method that rewritten code calls, on every thread of the JVM. Its first parameter is the caller's machine, or
 * null outside a simulation. Its other types must be the JDK's public ones.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Hook {
    /** How it is called. */
    enum Kind {
        /**
         * At the top of a method, with as many of the receiver and the arguments as it takes. If it returns anything but null, the
         * method returns that at once.
         */
        ENTRY,
        /** As a method returns, with the same arguments. */
        EXIT,
        /** In place of a call, with the receiver and all arguments. */
        CALL,
        /** After a call, or the reading of a static field, with the value, which it may change. */
        RESULT,
        /** By code that the rewriter writes for itself. */
        OWN
    }

    Kind kind();

    /**
     * Members, as in {@code java/lang/Thread.start}. The start of a descriptor may follow. A * stands for the start of the class's
     * name, and a + after the name means its direct subclasses.
     */
    String[] at() default {};

    /** The starts of the names of the only methods to rewrite, as in {@code java/util/}. */
    String[] in() default {};

    /** Likewise, of those to leave alone. */
    String[] notIn() default {};
}
