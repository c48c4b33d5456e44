/** The benchmarks. Each contestant runs in a JVM of its own, and only ratios within one run mean anything. */
package weft.bench;
