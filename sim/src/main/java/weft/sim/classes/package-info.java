/** What class files say, read without loading the classes. */
package weft.sim.classes;
