/** Backups and imports, with files on disk or in S3. */
@NullMarked
package dev.outsize.transfer;

import org.jspecify.annotations.NullMarked;
