#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// Structs to JSON and back, from one list of fields: `void describe(auto& field, Struct&)` in this namespace.
namespace heddle::json {

using Names = std::initializer_list<const char*>;

class Writer {
public:
    Writer& operator()(const char* key, auto& value)
    {
        m_object[key] = valueOf(value);
        return *this;
    }
    void choice(const char* key, auto value, Names names) { m_object[key] = names.begin()[size_t(value)]; }

    /// Bytes that would not survive as UTF-8 are written as `{"latin1": ...}`.
    static QJsonValue valueOf(std::string& bytes)
    {
        const QString text = QString::fromStdString(bytes);
        if (text.toStdString() == bytes)
            return text;
        return QJsonObject{{"latin1", QString::fromLatin1(QByteArray::fromStdString(bytes))}};
    }

    template <class Value>
    static QJsonValue valueOf(std::optional<Value>& value)
    {
        return value ? valueOf(*value) : QJsonValue();
    }

    static QJsonValue valueOf(std::map<std::string, double>& numbers)
    {
        Writer writer;
        for (auto& [name, number] : numbers)
            writer(name.c_str(), number);
        return writer.m_object;
    }

    template <class Value>
    static QJsonValue valueOf(Value& value)
    {
        if constexpr (std::is_same_v<Value, bool>) {
            return value;
        } else if constexpr (std::is_arithmetic_v<Value>) {
            return double(value);
        } else if constexpr (std::ranges::range<Value>) {
            QJsonArray array;
            for (auto& item : value)
                array.append(valueOf(item));
            return array;
        } else {
            Writer writer;
            describe(writer, value);
            return writer.m_object;
        }
    }

private:
    QJsonObject m_object;
};

/// Each read() says whether the value had the right type. A missing or null field keeps its default.
class Reader {
public:
    Reader& operator()(const char* key, auto& value)
    {
        const QJsonValue given = m_object.value(key);
        m_isSound = m_isSound && (given.isUndefined() || given.isNull() || read(given, value));
        return *this;
    }

    template <class Enum>
    void choice(const char* key, Enum& value, Names names)
    {
        const auto* name = std::ranges::find_if(names, [&](const char* one) { return m_object.value(key) == one; });
        m_isSound = m_isSound && name != names.end();
        value = Enum(m_isSound ? name - names.begin() : 0);
    }

    static bool read(const QJsonValue& given, std::string& bytes)
    {
        bytes = given.isString() ? given.toString().toStdString() : given["latin1"].toString().toLatin1().toStdString();
        return given.isString() || given["latin1"].isString();
    }

    template <class Value>
    static bool read(const QJsonValue& given, std::optional<Value>& value)
    {
        return read(given, value.emplace());
    }

    static bool read(const QJsonValue& given, std::map<std::string, double>& numbers)
    {
        for (const QString& name : given.toObject().keys())
            numbers[name.toStdString()] = given[name].toDouble();
        return given.isObject();
    }

    template <class Value>
    static bool read(const QJsonValue& given, Value& value)
    {
        if constexpr (std::is_same_v<Value, bool>) {
            value = given.toBool();
            return given.isBool();
        } else if constexpr (std::is_arithmetic_v<Value>) {
            value = std::is_integral_v<Value> ? Value(given.toInteger()) : Value(given.toDouble());
            return given.isDouble();
        } else if constexpr (std::ranges::range<Value>) {
            const QJsonArray array = given.toArray();
            if constexpr (requires { value.resize(0); })
                value.resize(array.size());
            qsizetype index = 0;
            return given.isArray()
                && std::ranges::all_of(value, [&](auto& item) { return read(array[index++], item); });
        } else {
            Reader reader;
            reader.m_object = given.toObject();
            describe(reader, value);
            return given.isObject() && reader.m_isSound;
        }
    }

private:
    QJsonObject m_object;
    bool m_isSound = true;
};

} // namespace heddle::json
