package weft.sim;

/** What {@link Simulation#chaos} can do to a host. */
public enum Fault {
    /** Its packets take from 10 ms up to some seconds. */
    LATENCY,
    /** Its link carries from 1 KB to 1 MB a second. */
    BANDWIDTH,
    /** Nothing reaches it, or leaves it. */
    PARTITION,
    /** Its connections are reset. */
    RESET,
    /** It refuses new connections. */
    REFUSAL,
    /** It crashes, and is restarted later. */
    CRASH,
    /** A look-up of its name takes up to 30 seconds more. */
    SLOW_DNS,
    /** Its name is unknown. */
    FAILING_DNS,
    /** From a tenth to nine tenths of its datagrams are lost, where usually one in a hundred is. */
    DATAGRAM_LOSS
}
