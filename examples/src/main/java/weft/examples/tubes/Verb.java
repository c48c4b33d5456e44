package weft.examples.tubes;

import java.util.Locale;

/**
 * The commands, and the shape of their arguments: {@code n} is a 32-bit number, {@code i} a 64-bit one, {@code t} a
 * tube's name, and {@code *} any number of names. Those with {@code ?} are read as loosely as beanstalkd reads them.
 */
enum Verb {
    PUT("nnnn"),
    PEEK("i"),
    PEEK_READY(""),
    PEEK_DELAYED(""),
    PEEK_BURIED(""),
    RESERVE_WITH_TIMEOUT("?"),
    RESERVE_JOB("i"),
    RESERVE(""),
    DELETE("i"),
    RELEASE("inn"),
    BURY("in"),
    KICK("?"),
    KICK_JOB("i"),
    TOUCH("i"),
    STATS_JOB("i"),
    STATS_TUBE("t"),
    STATS(""),
    USE("t"),
    WATCH("t"),
    IGNORE("t"),
    LIST_TUBES_WATCHED(""),
    LIST_TUBE_USED(""),
    LIST_TUBES(""),
    QUIT("?"),
    PAUSE_TUBE("tn"),
    WAIT_TUBE_STATS("i*"),
    WAIT_TUBE_STATS_WITH_TIMEOUT("ni*");

    final String shape;
    final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** A line is this command's if it starts so, and with no earlier one's. Both are beanstalkd's rules. */
    final String prefix;

    Verb(String shape) {
        this.shape = shape;
        this.prefix = shape.isEmpty() || word.equals("quit") || word.equals("pause-tube") ? word : word + " ";
    }
}
