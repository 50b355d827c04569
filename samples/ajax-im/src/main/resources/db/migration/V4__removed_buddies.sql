-- A removed buddy keeps its row, so that what was read is still read if they are added again.
alter table buddy add column listed boolean not null default true;
