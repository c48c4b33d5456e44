/** A job server that speaks the beanstalkd protocol. Only one tasklet runs at a time, so nothing here takes a lock. */
package weft.examples.tubes;
