package weft.cli.report;

import weft.store.Secrets;

/** What the command says on standard error. */
public final class Messages {
    private Messages() {}

    /** A message may quote an argument or a list, whose text must neither show a secret nor steer the terminal. */
    public static void say(String message) {
        String shown = Secrets.hideInMessage(message);
        System.err.println("weft: " + printable(shown));
    }

    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\n]]", "?");
    }
}
