create table account (
    name varchar(20) primary key,
    password_hash varchar(200) not null
);
