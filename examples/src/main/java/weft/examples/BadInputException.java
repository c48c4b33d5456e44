package weft.examples;

/** An example could not read a file. */
final class BadInputException extends Exception {
    private static final long serialVersionUID = 1;

    BadInputException(String problem) {
        super(Printable.of(problem));
    }
}
