-- Written and emptied again, to learn whether a disk that was full has room.
CREATE TABLE probe (ballast BLOB NOT NULL) STRICT;
