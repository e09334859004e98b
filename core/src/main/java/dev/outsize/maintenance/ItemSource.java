package dev.outsize.maintenance;

/**
 * Whole items to {@linkplain Maintenance#importFrom import}: {@linkplain Maintenance#items a table's}, or those of the files
 * that {@code outsize-transfer} reads. Only Outsize implements this interface.
 */
public interface ItemSource {}
