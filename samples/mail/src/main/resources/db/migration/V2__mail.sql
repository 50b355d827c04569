create table message (
    id bigint generated always as identity primary key,
    sender varchar(20) not null references account,
    -- Chosen by the sender's page, so that sending again after a lost answer delivers once.
    send_key uuid not null,
    recipients varchar(20) array not null,
    subject varchar(200) not null,
    body varchar(20000) not null,
    reply_to bigint references message,
    sent_at timestamp with time zone not null default current_timestamp,
    unique (sender, send_key)
);

-- A user can reach a message only through a copy of their own.
create table copy (
    owner varchar(20) not null references account,
    message bigint not null references message,
    unread boolean not null,
    primary key (owner, message)
);

create table label (
    owner varchar(20) not null,
    name varchar_ignorecase(30) not null,
    message bigint not null,
    primary key (owner, name, message),
    foreign key (owner, message) references copy
);
