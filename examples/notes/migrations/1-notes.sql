create table users (name text primary key, password_hash text not null, session text);
create table notes (id serial primary key, owner text references users, title text not null);
