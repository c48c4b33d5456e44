package weft.hub;

/** A channel that only its simulation's hub can watch. */
public interface SimulatedChannel {
    Simulator simulator();
}
