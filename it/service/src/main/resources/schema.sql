create table if not exists stock (item text primary key, units int not null);
create table if not exists orders (id serial primary key, item text not null, price text not null);
create table if not exists shipments (item text not null);
