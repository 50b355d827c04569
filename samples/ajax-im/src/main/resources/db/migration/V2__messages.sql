create table buddy (
    owner varchar(20) not null references account,
    name varchar(20) not null references account,
    read_up_to bigint not null default 0,
    primary key (owner, name)
);

create table message (
    id bigint generated always as identity primary key,
    sender varchar(20) not null references account,
    recipient varchar(20) not null references account,
    -- Chosen by the sender's page, so that a message which is sent again is stored once.
    token uuid not null,
    text varchar(2000) not null,
    sent_at timestamp with time zone not null default current_timestamp,
    unique (sender, token)
);

create index message_conversation on message (sender, recipient, id);
