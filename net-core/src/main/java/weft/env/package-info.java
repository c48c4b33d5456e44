/** What a hub takes from the world around it: time, chance, names, threads and the network. */
package weft.env;
