/** Programs that meet real bugs in released versions of public libraries. None forces an order of events. */
package weft.bench.released;
