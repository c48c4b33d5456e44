/** Classic bugs, each with its fix behind a flag, for a search to find. Those with a {@code main} use nothing of Weft's. */
package weft.bench.bugs;
