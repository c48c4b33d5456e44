/** Runs a list through a fetcher into its records, and resumes from them. Not part of the API. */
package weft.store.job;
