insert into users values ('ada', encode(sha256('open-sesame'), 'hex'));
insert into notes (owner, title) values ('ada', 'Buy ink');
