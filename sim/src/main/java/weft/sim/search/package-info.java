/** What a search needs beside its runs: conditions to check, and a way to shrink a failure. */
package weft.sim.search;
