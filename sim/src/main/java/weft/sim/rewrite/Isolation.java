package weft.sim.rewrite;

import java.lang.classfile.constantpool.FieldRefEntry;

/** Tells the static state of which a simulation may have its own. */
public interface Isolation {
    /** For each class that the JVM has, or is about to have, by its internal name. */
    void noteLoaded(String className);

    boolean covers(FieldRefEntry field);

    /** Whether the constants of the enum with that internal name are made again, as twins that hold their fields. */
    boolean hasTwins(String enumName);

    /** Whether any call of the class with that internal name is to have its initialiser run again. */
    boolean startsWork(String className);
}
